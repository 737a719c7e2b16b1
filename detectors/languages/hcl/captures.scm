(comment) @comment
[(quoted_template) (heredoc_template)] @string
(literal_value (string_lit) @string)
(object) @mapping
