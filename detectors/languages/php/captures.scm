(comment) @comment
[(string) (encapsed_string) (heredoc) (nowdoc) (text)] @string

[(function_definition) (method_declaration) (anonymous_function) (arrow_function)] @function
[(class_declaration) (trait_declaration) (interface_declaration) (enum_declaration)] @class
(attribute_group) @decorator

[(if_statement) (for_statement) (foreach_statement) (while_statement) (do_statement)
 (switch_statement) (try_statement)] @branch
(named_label_statement) @label

(catch_clause type: (_) @handler.type name: (_)? @handler.name body: (_) @handler.body) @handler
(finally_clause) @cleanup

(array_creation_expression) @mapping
[(switch_block) (match_block)] @switch
