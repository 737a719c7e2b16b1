(raw_string_literal) @string

(lambda_expression declarator: (_)? @function.declarator body: (_) @function.body) @function
(class_specifier name: (_) @class.name body: (_)) @class

[(for_range_loop) (try_statement)] @branch

(catch_clause body: (_) @handler.body) @handler
(catch_clause
  parameters: (parameter_list
    (parameter_declaration type: (_) @handler.type declarator: (_)? @handler.name))) @handler
