(comment) @comment
[(string) (template_string) (regex)] @string

[(function_declaration) (generator_function_declaration) (method_definition) (function_expression)
 (generator_function) (arrow_function)] @function
(variable_declarator
  name: (identifier) @function.name value: [(arrow_function) (function_expression)] @function)
(class_declaration) @class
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

[(object) (class_body)] @mapping
(switch_body) @switch
