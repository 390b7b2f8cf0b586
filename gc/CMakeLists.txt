minivm_layer(gc EXCLUDE "/gc/director/" USES minivm_director)
