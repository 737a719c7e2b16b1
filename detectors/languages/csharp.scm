(comment) @comment
[(string_literal) (verbatim_string_literal) (raw_string_literal)
 (interpolated_string_expression)] @string

(method_declaration
  name: (_) @function.name parameters: (_) @function.parameters body: (_) @function.body) @function
(constructor_declaration
  name: (_) @function.name parameters: (_) @function.parameters body: (_) @function.body) @function
(local_function_statement
  name: (_) @function.name parameters: (_) @function.parameters body: (_) @function.body) @function
(destructor_declaration body: (_) @function.body) @function @cleanup
(operator_declaration parameters: (_) @function.parameters body: (_) @function.body) @function
(accessor_declaration body: (_) @function.body) @function
(lambda_expression parameters: (_) @function.parameters body: (_) @function.body) @function
(anonymous_method_expression (block) @function.body) @function
(class_declaration name: (_) @class.name) @class
(struct_declaration name: (_) @class.name) @class
(interface_declaration name: (_) @class.name) @class
(record_declaration name: (_) @class.name) @class
(attribute_list) @decorator

[(if_statement) (for_statement) (foreach_statement) (while_statement) (do_statement)
 (switch_statement) (try_statement)] @branch
(labeled_statement) @label

(catch_clause body: (_) @handler.body) @handler
(catch_clause (catch_declaration type: (_) @handler.type name: (_)? @handler.name)) @handler
(catch_clause (catch_filter_clause) @handler.filter) @handler
(finally_clause) @cleanup
