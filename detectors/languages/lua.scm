(comment) @comment
(string) @string

(function_declaration name: (_) @function.name parameters: (_) @function.parameters) @function
(function_declaration body: (_) @function.body) @function
(function_definition parameters: (_) @function.parameters) @function
(function_definition body: (_) @function.body) @function
(assignment_statement
  (variable_list . name: (_) @function.name) (expression_list . (function_definition) @function))

[(if_statement) (for_statement) (while_statement) (repeat_statement)] @branch
(label_statement) @label
