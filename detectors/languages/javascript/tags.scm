; A tag in lower case is an element of the page, and no name.
([(jsx_opening_element name: (identifier) @key) (jsx_self_closing_element name: (identifier) @key)
  (jsx_closing_element name: (identifier) @key)]
 (#match? @key "^[a-z]"))
(jsx_namespace_name (identifier) @key)
