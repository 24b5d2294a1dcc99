//! The calls that are not recorded.

fn refuse(what: &str) {
    crate::prepare(|| scorep_core::remark("this build ignores parts of the user API", Some(what)));
}

macro_rules! ignored {
    ($($name:ident)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name() -> usize {
            refuse(stringify!($name));
            0
        }
    )*};
}

ignored! {
    scorep_user_set_group
    scorep_user_mark_rewind
    scorep_user_check_rewind
    scorep_user_signed_parameter
    scorep_user_unsigned_parameter
    scorep_user_text_parameter
    scorep_user_define_metric
    scorep_user_signed_metric
    scorep_user_unsigned_metric
    scorep_user_real_metric
    scorep_user_create_topology
    scorep_user_add_dimension
    scorep_user_complete_topology
    scorep_user_set_coordinates
    scorep_user_switch_recording
    scorep_user_is_recording
}
