(comment) @comment
[(string) (heredoc_body) (bare_string) (regex) (uninterpreted)] @string

[(method) (singleton_method)] @function
[(do_block) (block)] @function @function.body
[(class) (module)] @class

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

[(hash) (argument_list)] @mapping
(case) @switch
