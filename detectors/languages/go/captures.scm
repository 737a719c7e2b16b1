(comment) @comment
[(interpreted_string_literal) (raw_string_literal)] @string

[(function_declaration) (func_literal)] @function
(method_declaration
  receiver: (parameter_list (parameter_declaration type: (_) @function.owner))) @function
(type_spec name: (_) @class.name type: [(struct_type) (interface_type)]) @class

[(if_statement) (for_statement) (expression_switch_statement) (type_switch_statement)
 (select_statement)] @branch
(labeled_statement) @label

; An error check counts as a handler only where it may do nothing: the others are on every page.
(if_statement
  initializer: (_)? @handler.guarded
  condition: (binary_expression left: (identifier) @handler.name operator: "!=" right: (nil))
  consequence: (_) @handler.body
  (#match? @handler.name "^(e|err\\w*|\\w*Err(or)?|\\werr)$")
  (#match? @handler.body "^\\{\\s*(\\}|/|_ = )")) @handler @handler.check
(if_statement
  initializer: (_) @_recovered consequence: (_) @handler.body
  (#match? @_recovered "= recover\\(\\)$")) @handler @handler.check
((defer_statement) @handler @handler.check
  (#match? @handler "^defer func\\(\\) \\{\\s*(_ = )?recover\\(\\)\\s*\\}"))
(defer_statement) @cleanup
