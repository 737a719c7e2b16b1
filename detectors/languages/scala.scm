[(comment) (block_comment)] @comment
[(string) (interpolated_string)] @string

(function_definition name: (_) @function.name body: (_) @function.body) @function
(function_definition parameters: (parameters) @function.parameters body: (_)) @function
(lambda_expression parameters: (_) @function.parameters (_) @function.body .) @function
(class_definition name: (_) @class.name) @class
(object_definition name: (_) @class.name) @class
(trait_definition name: (_) @class.name) @class
(annotation) @decorator

[(if_expression) (match_expression) (for_expression) (while_expression) (do_while_expression)
 (try_expression)] @branch

(catch_clause (_ (case_clause pattern: (_) @handler.pattern (guard)? @handler.filter) @handler))
(finally_clause) @cleanup
