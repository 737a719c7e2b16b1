(comment) @comment
(string_literal) @string

; The name and the parameters lie within the declarator, under any number of `*` and `&`.
(function_definition declarator: (_) @function.declarator body: (_) @function.body) @function
(struct_specifier name: (_) @class.name body: (_)) @class
(attribute_declaration) @decorator

[(if_statement) (for_statement) (while_statement) (do_statement) (switch_statement)] @branch
[(labeled_statement) (case_statement)] @label
