(comment) @comment
(string) @string

[(function_declaration) (function_definition)] @function
(assignment_statement
  (variable_list . name: (_) @function.name) (expression_list . (function_definition) @function))

[(if_statement) (for_statement) (while_statement) (repeat_statement)] @branch
(label_statement) @label

(table_constructor) @mapping
