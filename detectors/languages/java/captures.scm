[(line_comment) (block_comment)] @comment
(string_literal) @string

[(method_declaration) (constructor_declaration) (compact_constructor_declaration)
 (lambda_expression)] @function
[(class_declaration) (interface_declaration) (enum_declaration) (record_declaration)] @class
[(annotation) (marker_annotation)] @decorator

[(if_statement) (for_statement) (enhanced_for_statement) (while_statement) (do_statement)
 (switch_expression) (try_statement) (try_with_resources_statement)] @branch

(catch_clause
  (catch_formal_parameter (catch_type) @handler.type name: (_) @handler.name)
  body: (_) @handler.body) @handler
(finally_clause) @cleanup
