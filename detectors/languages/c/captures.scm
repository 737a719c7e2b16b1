(comment) @comment
(string_literal) @string

(function_definition) @function
(struct_specifier) @class
(attribute_declaration) @decorator

[(if_statement) (for_statement) (while_statement) (do_statement) (switch_statement)] @branch
[(labeled_statement) (case_statement)] @label
