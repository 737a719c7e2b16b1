(name) @reference
(variable_name (name) @key)
(const_element . (name) @key)
[(method_declaration name: (_) @key) (argument name: (_) @key) (enum_case name: (_) @key)
 (namespace_definition name: (namespace_name (name) @key))]

(namespace_use_declaration) @import
