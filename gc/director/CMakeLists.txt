minivm_layer(director USES minivm_support)
