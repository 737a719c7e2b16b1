[(function_item) (function_signature_item) (closure_expression)] @scope.function
(block) @scope.block
[(impl_item) (trait_item) (struct_item) (union_item) (enum_item) (enum_variant)] @scope.class
(mod_item) @scope.module

[(let_declaration) (parameter) (closure_parameters) (const_item) (static_item) (type_item)] @bind
[(function_item) (trait_item) (struct_item) (union_item) (enum_item)] @bind.outside

[(identifier) (shorthand_field_identifier) (self) (super) (crate)] @reference
(type_identifier) @reference.type
[(scoped_identifier path: (identifier) @reference.type)
 (scoped_type_identifier path: (identifier) @reference.type)]

[(use_declaration) (extern_crate_declaration)] @import
[(macro_invocation) (attribute_item)] @expansion

[(function_item) (function_signature_item)] @definition.function
[(struct_item) (union_item)] @definition.class
(trait_item) @definition.interface
(enum_item) @definition.enum
(enum_variant) @definition.variant
[(type_item) (associated_type)] @definition.type
(mod_item) @definition.module
(macro_definition) @definition.macro
[(const_item) (static_item) (field_declaration)] @definition.variable
(impl_item) @owner
(macro_invocation) @definition.variable
