[(function_signature) (method_signature) (abstract_method_signature) (call_signature)
 (construct_signature) (function_type) (constructor_type) (type_alias_declaration)
 (index_signature)] @scope.function
[(abstract_class_declaration) (interface_declaration) (enum_declaration)
 (object_type)] @scope.class
[(internal_module) (module)] @scope.module

[(abstract_class_declaration) (interface_declaration) (enum_declaration) (type_alias_declaration)
 (function_signature) (internal_module) (module)] @bind.outside
[(type_parameter) (mapped_type_clause) (infer_type) (index_signature) (import_alias)
 (enum_body) (enum_assignment)] @bind

(type_identifier) @reference.type
(nested_type_identifier module: (identifier) @reference.type)
[(export_specifier name: (identifier) @reference.any)
 (export_statement value: (identifier) @reference.any)]
(nested_type_identifier name: (_) @key)
(tuple_type (_ name: (identifier) @key))

[(function_signature) (method_signature) (abstract_method_signature)] @definition.function
(abstract_class_declaration) @definition.class
(interface_declaration) @definition.interface
(enum_declaration) @definition.enum
[(enum_body) (enum_assignment)] @definition.variant
(type_alias_declaration) @definition.type
[(internal_module) (module)] @definition.module
[(public_field_definition) (property_signature)] @definition.variable
