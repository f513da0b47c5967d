weft_layer(collision)
target_link_libraries(weft_collision PUBLIC weft::framework)
