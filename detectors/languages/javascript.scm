(comment) @comment
[(string) (template_string)] @string

(function_declaration
  name: (_) @function.name parameters: (_) @function.parameters body: (_) @function.body) @function
(method_definition
  name: (_) @function.name parameters: (_) @function.parameters body: (_) @function.body) @function
(function_expression parameters: (_) @function.parameters body: (_) @function.body) @function
(arrow_function parameters: (_)? @function.parameters body: (_) @function.body) @function
(variable_declarator
  name: (identifier) @function.name value: [(arrow_function) (function_expression)] @function)
(class_declaration name: (_) @class.name) @class
(decorator) @decorator

[(if_statement) (for_statement) (for_in_statement) (while_statement) (do_statement)
 (switch_statement) (try_statement)] @branch
