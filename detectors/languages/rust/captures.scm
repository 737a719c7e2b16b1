[(line_comment) (block_comment)] @comment
[(string_literal) (raw_string_literal)] @string

[(function_item) (closure_expression)] @function
(impl_item type: (_) @class.name) @class
[(trait_item) (struct_item) (enum_item)] @class
(attribute_item) @decorator

[(if_expression) (match_expression) (for_expression) (while_expression) (loop_expression)] @branch

(match_arm
  pattern: (match_pattern) @_pattern value: (_) @handler.body
  (#match? @_pattern "^Err\\((_\\w*|\\.\\.|[a-z]\\w*)\\)$")) @handler @handler.check
(if_expression
  condition: (let_condition pattern: (_) @_pattern value: (_) @handler.guarded)
  consequence: (_) @handler.body
  (#match? @_pattern "^Err\\((_\\w*|\\.\\.|[a-z]\\w*)\\)$")) @handler @handler.check
(if_expression
  condition: (call_expression) @handler.guarded consequence: (_) @handler.body
  (#match? @handler.guarded "\\.is_err\\(\\)$")) @handler @handler.check

((attribute_item) @inline_test
  (#match? @inline_test "^#\\[(cfg\\((all\\()?test[,)]|(\\w+::)*test[\\](])"))
