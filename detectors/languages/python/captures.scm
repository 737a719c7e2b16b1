(comment) @comment
(string) @string
(expression_statement . (string) @docstring .)

[(function_definition) (lambda)] @function
(class_definition) @class
(decorator) @decorator

[(if_statement) (for_statement) (while_statement) (match_statement) (try_statement)] @branch

(except_clause (block) @handler.body) @handler
(except_clause value: (_) @handler.type) @handler
(with_item
  value: (call function: (_) @handler.callee arguments: (_) @handler.type)
  (#match? @handler.type "Exception|AssertionError")) @handler @handler.inline
(finally_clause) @cleanup

(dictionary) @mapping
(match_statement body: (_) @switch)
