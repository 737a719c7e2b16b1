[(method) (singleton_method) (block) (do_block)] @scope.function
[(class) (singleton_class)] @scope.class
(module) @scope.module

[(assignment) (operator_assignment) (method_parameters) (block_parameters)] @bind

[(identifier) (constant) (self)] @reference
[(method name: (_) @key) (singleton_method name: (_) @key)]

[(method) (singleton_method)] @definition.function
(class) @definition.class
(module) @definition.module
(singleton_class) @owner
((call !receiver method: (identifier) @_name) @definition.variable
 (#any-of? @_name "attr_reader" "attr_writer" "attr_accessor"))
((call !receiver method: (identifier) @_name) @import.call
 (#any-of? @_name "require" "require_relative"))
