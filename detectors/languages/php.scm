(comment) @comment
[(string) (encapsed_string) (heredoc) (nowdoc)] @string

(function_definition
  name: (_) @function.name parameters: (_) @function.parameters body: (_) @function.body) @function
(method_declaration
  name: (_) @function.name parameters: (_) @function.parameters body: (_) @function.body) @function
(anonymous_function parameters: (_) @function.parameters body: (_) @function.body) @function
(arrow_function parameters: (_) @function.parameters body: (_) @function.body) @function
(class_declaration name: (_) @class.name) @class
(trait_declaration name: (_) @class.name) @class
(interface_declaration name: (_) @class.name) @class
(enum_declaration name: (_) @class.name) @class
(attribute_group) @decorator

[(if_statement) (for_statement) (foreach_statement) (while_statement) (do_statement)
 (switch_statement) (try_statement)] @branch
(named_label_statement) @label

(catch_clause type: (_) @handler.type name: (_)? @handler.name body: (_) @handler.body) @handler
(finally_clause) @cleanup
