(comment) @comment
(block_scalar) @string
; Values only: a key is a name.
(block_mapping_pair
  value: (flow_node [(plain_scalar (string_scalar)) (double_quote_scalar) (single_quote_scalar)] @string))
(flow_pair
  value: (flow_node [(plain_scalar (string_scalar)) (double_quote_scalar) (single_quote_scalar)] @string))
(block_sequence_item
  (flow_node [(plain_scalar (string_scalar)) (double_quote_scalar) (single_quote_scalar)] @string))
(flow_sequence
  (flow_node [(plain_scalar (string_scalar)) (double_quote_scalar) (single_quote_scalar)] @string))
[(block_mapping) (flow_mapping)] @mapping
