[(line_comment) (block_comment)] @comment
[(string_literal) (multiline_string_literal)] @string

(function_declaration
  name: (_) @function.name
  (function_value_parameters) @function.parameters
  (function_body (_) @function.body .)) @function
(secondary_constructor
  "constructor" @function.name
  (function_value_parameters) @function.parameters
  (block) @function.body) @function
(anonymous_initializer "init" @function.name (block) @function.body) @function
(anonymous_function
  (function_value_parameters) @function.parameters (function_body (_) @function.body .)) @function
(getter (function_body (_) @function.body .)) @function
(setter (function_body (_) @function.body .)) @function
(lambda_literal (lambda_parameters)? @function.parameters) @function @function.body
[(class_declaration) (object_declaration)] @class
(annotation) @decorator

[(if_expression) (when_expression) (for_statement) (while_statement) (do_while_statement)
 (try_expression)] @branch

(catch_block (identifier) @handler.name (user_type) @handler.type (block) @handler.body) @handler
(finally_block) @cleanup
