[(comment) (block_comment)] @comment
[(string) (interpolated_string)] @string

(function_definition) @function
(lambda_expression (_) @function.body .) @function
[(class_definition) (object_definition) (trait_definition)] @class
(annotation) @decorator

[(if_expression) (match_expression) (for_expression) (while_expression) (do_while_expression)
 (try_expression)] @branch

(catch_clause (_ (case_clause pattern: (_) @handler.pattern (guard)? @handler.filter) @handler))
(finally_clause) @cleanup

; ScalaTest's `"adds" in {...}`, and uTest's `"adds" - {...}`.
(infix_expression
  left: [(string) (infix_expression right: (string))] operator: (_) @_word right: (block) @test.body
  (#any-of? @_word "in" "ignore" "-")) @test
