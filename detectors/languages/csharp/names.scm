[(method_declaration) (constructor_declaration) (local_function_statement) (operator_declaration)
 (indexer_declaration) (delegate_declaration) (lambda_expression) (block)
 (global_statement)] @scope.function
[(class_declaration) (struct_declaration) (interface_declaration) (record_declaration)
 (enum_declaration)] @scope.class
[(namespace_declaration) (file_scoped_namespace_declaration)] @scope.module

[(variable_declarator) (parameter) (property_declaration)] @bind
[(method_declaration) (class_declaration) (struct_declaration) (interface_declaration)
 (record_declaration) (enum_declaration)] @bind.outside

(identifier) @reference

(using_directive) @import

[(method_declaration) (constructor_declaration)] @definition.function
[(class_declaration) (struct_declaration) (record_declaration)] @definition.class
(interface_declaration) @definition.interface
(enum_declaration) @definition.enum
(enum_member_declaration) @definition.variant
(delegate_declaration) @definition.type
[(namespace_declaration) (file_scoped_namespace_declaration)] @definition.module
[(variable_declarator) (property_declaration) (event_declaration)] @definition.variable
