(raw_string_literal) @string

(lambda_expression) @function
(class_specifier) @class

[(for_range_loop) (try_statement)] @branch

(catch_clause body: (_) @handler.body) @handler
(catch_clause
  parameters: (parameter_list
    (parameter_declaration type: (_) @handler.type declarator: (_)? @handler.name))) @handler
