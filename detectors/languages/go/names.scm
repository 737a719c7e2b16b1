[(function_declaration) (method_declaration) (func_literal) (function_type)
 (method_elem)] @scope.function
[(block) (if_statement) (for_statement) (expression_switch_statement) (type_switch_statement)
 (expression_case) (type_case) (communication_case) (default_case) (type_spec)] @scope.block
[(struct_type) (interface_type)] @scope.class
(type_switch_statement value: (_) @scope.outside)

[(parameter_declaration) (variadic_parameter_declaration) (type_parameter_declaration)
 (var_spec) (const_spec) (short_var_declaration) (type_alias)] @bind
(range_clause ":=") @bind
(receive_statement ":=") @bind
(type_switch_statement alias: (_) @bind)
[(function_declaration) (type_spec)] @bind.outside

(identifier) @reference
[(type_identifier) (package_identifier)] @reference.type
(package_clause (package_identifier) @key)
(keyed_element . (literal_element (identifier) @key))

(import_declaration) @import

[(function_declaration) (method_declaration) (method_elem)] @definition.function
[(type_spec) (type_alias)] @definition.type
[(var_spec) (const_spec) (field_declaration)] @definition.variable
