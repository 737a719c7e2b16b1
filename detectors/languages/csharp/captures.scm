[(comment) (documentation_comment)] @comment
[(string_literal) (verbatim_string_literal) (raw_string_literal)
 (interpolated_string_expression)] @string

[(method_declaration) (constructor_declaration) (local_function_statement) (operator_declaration)
 (accessor_declaration) (lambda_expression)] @function
(destructor_declaration) @function @cleanup
(anonymous_method_expression (block) @function.body) @function
[(class_declaration) (struct_declaration) (interface_declaration) (record_declaration)] @class
(attribute_list) @decorator

[(if_statement) (for_statement) (foreach_statement) (while_statement) (do_statement)
 (switch_statement) (try_statement)] @branch
(labeled_statement) @label

(catch_clause body: (_) @handler.body) @handler
(catch_clause (catch_declaration type: (_) @handler.type name: (_)? @handler.name)) @handler
(catch_clause (catch_filter_clause) @handler.filter) @handler
(finally_clause) @cleanup
