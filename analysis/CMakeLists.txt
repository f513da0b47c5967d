weft_layer(analysis)
target_link_libraries(weft_analysis PUBLIC weft::solvers weft::collision weft::io)
