target_sources(drypoint PRIVATE build.c describe.c draft.c polygon.c pose.c scale.c scene.c select.c)
target_sources(drypoint PRIVATE flight.c kinematics.c player.c rig.c rigging.c rigid_skin.c sequence.c shot.c sweep.c)

pkg_check_modules(jansson REQUIRED IMPORTED_TARGET GLOBAL jansson)
target_link_libraries(drypoint PRIVATE PkgConfig::jansson)
target_sources(drypoint PRIVATE camera.c camera_file.c extent.c framing.c pinhole.c vertices.c view_list.c)
