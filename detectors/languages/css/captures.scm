[(comment) (js_comment)] @comment
(string_value) @string
(arguments (plain_value) @string)
