; A header is evaluated outside its body, so the body is the scope.
(function_definition body: (_) @scope.function)
(lambda body: (_) @scope.function)
(class_definition body: (_) @scope.class)
(function_definition type_parameters: (_) @bind) @scope.block
(class_definition type_parameters: (_) @bind) @scope.block
(type_alias_statement left: (type (generic_type (type_parameter) @bind))) @scope.block
[(list_comprehension) (set_comprehension) (dictionary_comprehension)
 (generator_expression)] @scope.comprehension

[(assignment) (for_statement) (for_in_clause) (as_pattern_target) (case_clause)] @bind
[(function_definition) (class_definition) (named_expression) (type_alias_statement)] @bind.hoisted
[(parameters) (lambda_parameters)] @bind.parameters
(augmented_assignment) @bind.again
(global_statement) @global
(nonlocal_statement) @nonlocal

(identifier) @reference
(keyword_argument name: (_) @key)
(keyword_pattern . (identifier) @key)

[(import_statement) (import_from_statement) (future_import_statement)] @import

(function_definition) @definition.function
(class_definition) @definition.class
