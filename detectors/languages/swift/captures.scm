[(comment) (multiline_comment)] @comment
[(line_string_literal) (multi_line_string_literal) (raw_string_literal)] @string

[(function_declaration) (init_declaration)] @function
(deinit_declaration) @function @cleanup
[(lambda_literal) (computed_property)] @function @function.body
[(class_declaration) (protocol_declaration)] @class
(attribute) @decorator

[(if_statement) (guard_statement) (for_statement) (while_statement) (repeat_while_statement)
 (switch_statement) (do_statement)] @branch

(catch_block) @handler
(catch_block (statements) @handler.body) @handler
(catch_block (where_clause) @handler.filter) @handler
(catch_block error: (_) @handler.name (#match? @handler.name "^((let|var) \\w+|_)$")) @handler
(catch_block error: (_) @handler.type (#not-match? @handler.type "^((let|var) \\w+|_)$")) @handler
