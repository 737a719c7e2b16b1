; What only JavaScript's own grammar has.
(field_definition) @definition.variable
(using_declaration) @bind
(for_in_statement kind: "using") @bind
