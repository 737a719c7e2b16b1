(comment) @comment
(attribute [(quoted_attribute_value) (attribute_value)] @string)
