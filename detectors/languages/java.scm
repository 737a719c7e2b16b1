[(line_comment) (block_comment)] @comment
(string_literal) @string

(method_declaration
  name: (_) @function.name parameters: (_) @function.parameters body: (_) @function.body) @function
(constructor_declaration
  name: (_) @function.name parameters: (_) @function.parameters body: (_) @function.body) @function
(compact_constructor_declaration name: (_) @function.name body: (_) @function.body) @function
(lambda_expression parameters: (_) @function.parameters body: (_) @function.body) @function
(class_declaration name: (_) @class.name) @class
(interface_declaration name: (_) @class.name) @class
(enum_declaration name: (_) @class.name) @class
(record_declaration name: (_) @class.name) @class
[(annotation) (marker_annotation)] @decorator

[(if_statement) (for_statement) (enhanced_for_statement) (while_statement) (do_statement)
 (switch_expression) (try_statement) (try_with_resources_statement)] @branch

(catch_clause
  (catch_formal_parameter (catch_type) @handler.type name: (_) @handler.name)
  body: (_) @handler.body) @handler
(finally_clause) @cleanup
