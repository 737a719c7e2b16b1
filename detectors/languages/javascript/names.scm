[(function_declaration) (generator_function_declaration) (function_expression)
 (generator_function) (arrow_function) (method_definition) (class_static_block)] @scope.function
[(statement_block) (for_statement) (for_in_statement) (switch_body) (catch_clause)] @scope.block
[(class_declaration) (class) (object)] @scope.class

[(lexical_declaration) (formal_parameters) (catch_clause) (generator_function) (class)] @bind
[(arrow_function parameter: (_)) (function_expression name: (_))] @bind
(variable_declaration) @bind.hoisted
(class_declaration) @bind.outside
[(function_declaration) (generator_function_declaration)] @bind.function
(for_in_statement kind: ["let" "const"]) @bind
(for_in_statement kind: "var") @bind.hoisted
[(assignment_expression) (for_in_statement !kind)] @assign

[(identifier) (shorthand_property_identifier) (shorthand_property_identifier_pattern)
 (this)] @reference
(export_specifier alias: (_) @key)

(import_statement) @import
(import) @import.call
(export_statement) @export

[(function_declaration) (generator_function_declaration) (method_definition)] @definition.function
[(class_declaration) (class)] @definition.class
