(comment) @comment
[(string) (raw_string) (ansi_c_string) (heredoc_body)] @string
(variable_assignment value: [(word) (concatenation)] @string)

(function_definition) @function

[(if_statement) (case_statement) (for_statement) (c_style_for_statement) (while_statement)] @branch
(case_statement) @switch
