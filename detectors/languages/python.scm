(comment) @comment
(string) @string
(module . (comment)* . (expression_statement . (string) @docstring .))
(block . (expression_statement . (string) @docstring .))

(function_definition
  name: (_) @function.name
  parameters: (_) @function.parameters
  body: (_) @function.body) @function
(class_definition name: (_) @class.name) @class
(decorator) @decorator

[(if_statement) (for_statement) (while_statement) (match_statement) (try_statement)] @branch
