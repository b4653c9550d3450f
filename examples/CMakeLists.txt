# Each example checks its own result, and exits with 77 where there is no GPU.
foreach(example scan_rows linear_recurrence discounted_returns top_p row_norms multiply_add ragged_softmax sparse_sum)
  add_executable(example_${example} ${example}.cu)
  target_link_libraries(example_${example} PRIVATE rowbench::kernels)
  rowbench_set_warnings(example_${example})
  add_test(NAME example.${example} COMMAND example_${example})
  set_tests_properties(example.${example} PROPERTIES SKIP_RETURN_CODE 77 ${shares_gpu} LABELS gpu)
endforeach()

add_executable(example_softmax own_primitive/softmax.cu)
target_link_libraries(example_softmax PRIVATE rowbench::suite)
rowbench_set_warnings(example_softmax)
add_test(NAME example.softmax COMMAND example_softmax check --suite quick --primitive softmax)
set_tests_properties(example.softmax PROPERTIES ${shares_gpu})
