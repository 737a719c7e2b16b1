[(function_declaration) (secondary_constructor) (anonymous_initializer) (anonymous_function)
 (lambda_literal) (getter) (setter) (block)] @scope.function
[(class_declaration) (object_declaration) (companion_object) (object_literal)
 (enum_entry)] @scope.class

[(parameter) (variable_declaration) (class_parameter)] @bind
[(function_declaration) (class_declaration) (object_declaration)] @bind.outside

(identifier) @reference
; After a dot, a call may be of an imported extension, but a type is never imported.
(user_type (identifier) (identifier) @key)

[(import) (package_header)] @import

[(function_declaration) (secondary_constructor)] @definition.function
[(class_declaration) (object_declaration) (companion_object)] @definition.class
(enum_entry) @definition.variant
(type_alias) @definition.type
(property_declaration) @definition.variable
