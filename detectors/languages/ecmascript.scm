(comment) @comment
[(string) (template_string)] @string

(function_declaration
  name: (_) @function.name parameters: (_) @function.parameters body: (_) @function.body) @function
(generator_function_declaration
  name: (_) @function.name parameters: (_) @function.parameters body: (_) @function.body) @function
(method_definition
  name: (_) @function.name parameters: (_) @function.parameters body: (_) @function.body) @function
(function_expression
  name: (_)? @function.name parameters: (_) @function.parameters body: (_) @function.body) @function
(generator_function parameters: (_) @function.parameters body: (_) @function.body) @function
(arrow_function
  [(formal_parameters) (identifier)] @function.parameters body: (_) @function.body) @function
(variable_declarator
  name: (identifier) @function.name value: [(arrow_function) (function_expression)] @function)
(class_declaration name: (_) @class.name) @class
(decorator) @decorator

[(if_statement) (for_statement) (for_in_statement) (while_statement) (do_statement)
 (switch_statement) (try_statement)] @branch

(catch_clause parameter: (_)? @handler.name body: (_) @handler.body) @handler
(call_expression
  function: (member_expression object: (_) @handler.guarded property: (_) @handler)
  arguments: (arguments
    . [(arrow_function body: (_) @handler.body) (function_expression body: (_) @handler.body)])
  (#eq? @handler "catch")) @handler.inline
(finally_clause) @cleanup
