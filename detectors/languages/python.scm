(comment) @comment
(string) @string
(expression_statement . (string) @docstring .)

(function_definition
  name: (_) @function.name
  parameters: (_) @function.parameters
  body: (_) @function.body) @function
(lambda parameters: (_)? @function.parameters body: (_) @function.body) @function
(class_definition name: (_) @class.name) @class
(decorator) @decorator

[(if_statement) (for_statement) (while_statement) (match_statement) (try_statement)] @branch

(except_clause (block) @handler.body) @handler
(except_clause value: (_) @handler.type) @handler
(with_item
  value: (call function: (_) @_callee arguments: (_) @handler.type)
  (#any-of? @_callee "suppress" "contextlib.suppress")) @handler @handler.inline
(finally_clause) @cleanup
