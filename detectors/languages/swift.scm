[(comment) (multiline_comment)] @comment
[(line_string_literal) (multi_line_string_literal) (raw_string_literal)] @string

; No node holds the parameters, so they run from one bracket to the other.
(function_declaration
  name: (simple_identifier) @function.name
  "(" @function.parameters ")" @function.parameters
  body: (_) @function.body) @function
(function_declaration body: (_) @function.body) @function
(init_declaration
  "init" @function.name
  "(" @function.parameters ")" @function.parameters
  body: (_) @function.body) @function
(deinit_declaration "deinit" @function.name body: (_) @function.body) @function @cleanup
[(lambda_literal) (computed_property)] @function @function.body
(class_declaration name: (_) @class.name) @class
(protocol_declaration name: (_) @class.name) @class
(attribute) @decorator

[(if_statement) (guard_statement) (for_statement) (while_statement) (repeat_while_statement)
 (switch_statement) (do_statement)] @branch

(catch_block) @handler
(catch_block (statements) @handler.body) @handler
(catch_block (where_clause) @handler.filter) @handler
(catch_block error: (_) @handler.name (#match? @handler.name "^((let|var) \\w+|_)$")) @handler
(catch_block error: (_) @handler.type (#not-match? @handler.type "^((let|var) \\w+|_)$")) @handler
