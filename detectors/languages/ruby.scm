(comment) @comment
[(string) (heredoc_body) (bare_string)] @string

(method name: (_) @function.name) @function
(method parameters: (_) @function.parameters) @function
(method body: (_) @function.body) @function
(singleton_method name: (_) @function.name) @function
(singleton_method parameters: (_) @function.parameters) @function
(singleton_method body: (_) @function.body) @function
(do_block parameters: (_)? @function.parameters) @function @function.body
(block parameters: (_)? @function.parameters) @function @function.body
(class name: (_) @class.name) @class
(module name: (_) @class.name) @class

[(if) (unless) (case) (case_match) (while) (until) (for) (begin)] @branch
(call
  method: (identifier) @_iterator block: (_) @branch
  (#match? @_iterator "^(each\\w*|\\w+_each|times|upto|downto|loop)$"))

(rescue) @handler
(rescue exceptions: (_) @handler.type) @handler
(rescue variable: (_) @handler.name) @handler
(rescue body: (_) @handler.body) @handler
(rescue_modifier body: (_) @handler.guarded "rescue" @handler handler: (_) @handler.body) @handler.inline
(ensure) @cleanup
