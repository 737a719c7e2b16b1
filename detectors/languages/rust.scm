[(line_comment) (block_comment)] @comment
[(string_literal) (raw_string_literal)] @string

(function_item
  name: (_) @function.name parameters: (_) @function.parameters body: (_) @function.body) @function
(closure_expression parameters: (_) @function.parameters body: (_) @function.body) @function
(impl_item type: (_) @class.name) @class
(trait_item name: (_) @class.name) @class
(struct_item name: (_) @class.name) @class
(enum_item name: (_) @class.name) @class
(attribute_item) @decorator

[(if_expression) (match_expression) (for_expression) (while_expression) (loop_expression)] @branch

(match_arm
  pattern: (match_pattern) @_pattern value: (_) @handler.body
  (#match? @_pattern "^Err\\((_\\w*|\\.\\.|[a-z]\\w*)\\)$")) @handler @handler.check
(if_expression
  condition: (let_condition pattern: (_) @_pattern value: (_) @handler.guarded)
  consequence: (_) @handler.body
  (#match? @_pattern "^Err\\((_\\w*|\\.\\.|[a-z]\\w*)\\)$")) @handler @handler.check
