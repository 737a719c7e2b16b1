[(method_declaration) (constructor_declaration) (compact_constructor_declaration)
 (lambda_expression) (static_initializer) (block)] @scope.function
[(class_declaration) (interface_declaration) (enum_declaration) (record_declaration)
 (annotation_type_declaration) (object_creation_expression) (enum_constant)] @scope.class

[(variable_declarator) (formal_parameter) (catch_formal_parameter) (enhanced_for_statement)
 (resource) (inferred_parameters) (lambda_expression)] @bind
[(class_declaration) (interface_declaration) (enum_declaration) (record_declaration)
 (annotation_type_declaration) (enum_constant)] @bind.outside

[(identifier) (this)] @reference
(type_identifier) @reference.type
(method_declaration name: (_) @key)

[(import_declaration) (package_declaration)] @import

[(method_declaration) (constructor_declaration)
 (annotation_type_element_declaration)] @definition.function
[(class_declaration) (record_declaration)] @definition.class
[(interface_declaration) (annotation_type_declaration)] @definition.interface
(enum_declaration) @definition.enum
(enum_constant) @definition.variant
(variable_declarator) @definition.variable
