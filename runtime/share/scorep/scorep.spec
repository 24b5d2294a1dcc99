<doc>
<mirrors>
</mirrors>
</doc>
<metrics>
<metric> <disp_name>Time</disp_name> <uniq_name>time</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Execution</disp_name> <uniq_name>execution</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_execution}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
<cubeplinit>
{
global(is_execution);
global(is_io_time);
global(is_io_meta_time);
global(is_io_reading_time);
global(is_io_writing_time);
global(is_libwrap_time);
global(is_opencl_kernel_executions);
global(is_omp_target_kernel_executions);
global(is_cuda_kernel_executions);
global(is_hip_kernel_executions);
global(is_mpi);
global(is_mpi_init_exit);
global(is_mpi_mgmt_comm);
global(is_mpi_mgmt_file);
global(is_mpi_mgmt_win);
global(is_mpi_sync_collective);
global(is_mpi_rma_sync_active);
global(is_mpi_rma_sync_passive);
global(is_mpi_point2point);
global(is_mpi_collective);
global(is_mpi_rma_communication);
global(is_mpi_io_individual);
global(is_mpi_io_collective);
global(is_mpi_request_handling);
global(is_mpi_request_start);
global(is_mpi_request_completion);
global(is_shmem_time);
global(is_shmem_mgmt_initfini_time);
global(is_shmem_mgmt_activesets_time);
global(is_shmem_mgmt_query_time);
global(is_shmem_comm_rma_time);
global(is_shmem_comm_atomic_time);
global(is_shmem_comm_coll_time);
global(is_shmem_sync_rma_time);
global(is_shmem_sync_coll_time);
global(is_shmem_sync_locking_time);
global(is_shmem_memory_mgmt_time);
global(is_shmem_memory_ordering_time);
global(is_shmem_event_time);
global(is_shmem_cache_time);
global(is_omp_target_time);
global(is_omp_target_transfer);
global(is_omp_target_kernel_launches);
global(is_omp_ebarrier);
global(is_omp_ibarrier);
global(is_omp_critical);
global(is_omp_lock_api);
global(is_omp_ordered);
global(is_omp_taskwait);
global(is_omp_flush);
global(is_pthread_management);
global(is_pthread_lock_api);
global(is_pthread_conditional);
global(is_openacc_time);
global(is_openacc_setup);
global(is_openacc_comm);
global(is_openacc_sync);
global(is_openacc_kernel_launches);
global(is_opencl_time);
global(is_opencl_setup);
global(is_opencl_comm);
global(is_opencl_sync);
global(is_opencl_kernel_launches);
global(is_cuda_time);
global(is_cuda_setup);
global(is_cuda_comm);
global(is_cuda_sync);
global(is_cuda_kernel_launches);
global(is_hip_time);
global(is_hip_stream);
global(is_hip_malloc);
global(is_hip_memcpy);
global(is_hip_sync);
global(is_hip_kernel_launches);
global(is_overhead);
global(is_idle_gpus);
global(is_bytes_sent_p2p);
global(is_bytes_received_p2p);
global(is_bytes_sent_coll);
global(is_bytes_received_coll);
global(is_bytes_sent_other);
global(is_bytes_received_other);
global(is_mpi_file_iops);
global(is_mpi_file_irops);
global(is_mpi_file_iwops);
global(is_mpi_file_cops);
global(is_mpi_file_crops);
global(is_mpi_file_cwops);
${seen_0} = 0;
${seen_2} = 0;
${seen_3} = 0;
${seen_4} = 0;
${seen_5} = 0;
${seen_7} = 0;
${seen_8} = 0;
${seen_9} = 0;
${seen_10} = 0;
${seen_11} = 0;
${seen_12} = 0;
${seen_13} = 0;
${seen_15} = 0;
${seen_16} = 0;
${i} = 0;
while ( ${i} < ${cube::#callpaths} ) {
  ${region} = ${cube::callpath::calleeid}[${i}];
  ${name} = ${cube::region::name}[${region}];
  ${paradigm} = ${cube::region::paradigm}[${region}];
  ${role} = ${cube::region::role}[${region}];
  ${mod} = ${cube::region::mod}[${region}];
  if ( ( not ( ( ( ${paradigm} =~ /^(measurement|cuda|opencl)(:.*)?$/ ) and ( ${name} =~ /^(TRACE BUFFER FLUSH|BUFFER FLUSH|TRACING)$/ ) ) or ( ( ${paradigm} =~ /^(cuda)(:.*)?$/ ) and ( ${name} =~ /^(COMPUTE IDLE|GPU IDLE)$/ ) ) ) ) ) { ${is_execution}[${i}] = 1; };
  if ( ( ${is_execution}[${i}] == 1 ) and ( ${paradigm} =~ /^(io)(:.*)?$/ ) ) { ${is_io_time}[${i}] = 1; };
  if ( ( ${is_io_time}[${i}] == 1 ) and ( ${role} =~ /^(file io metadata)$/ ) ) { ${is_io_meta_time}[${i}] = 1; };
  if ( ( ${is_io_time}[${i}] == 1 ) and ( ${name} =~ /^((aio_|f|p)?read(v|64|v2|v64|v64v2)?|f?get[cs]|getchar|v?f?scanf)$/ ) ) { ${is_io_reading_time}[${i}] = 1; };
  if ( ( ${is_io_time}[${i}] == 1 ) and ( ${name} =~ /^((aio_|f|p)?write(v|64|v2|v64|v64v2)?|f?put[cs]|putchar|v?f?printf|fflush)$/ ) ) { ${is_io_writing_time}[${i}] = 1; };
  if ( ( ${is_execution}[${i}] == 1 ) and ( ${paradigm} =~ /^(libwrap)(:.*)?$/ ) ) { ${is_libwrap_time}[${i}] = 1; };
  if ( ( ${is_execution}[${i}] == 1 ) and ( ( ${paradigm} =~ /^(opencl)(:.*)?$/ ) and ( ( ${role} =~ /^(kernel)$/ ) or ( ${mod} =~ /^(CUDA_KERNEL|OPENCL_KERNEL|HIP_KERNEL)$/ ) ) ) ) { ${is_opencl_kernel_executions}[${i}] = 1; };
  if ( ( ${is_execution}[${i}] == 1 ) and ( ( ${paradigm} =~ /^(openmp target)(:.*)?$/ ) and ( ${role} =~ /^(function|kernel)$/ ) ) ) { ${is_omp_target_kernel_executions}[${i}] = 1; };
  if ( ( ${is_execution}[${i}] == 1 ) and ( ( ${paradigm} =~ /^(cuda)(:.*)?$/ ) and ( ( ${role} =~ /^(kernel)$/ ) or ( ${mod} =~ /^(CUDA_KERNEL|OPENCL_KERNEL|HIP_KERNEL)$/ ) ) ) ) { ${is_cuda_kernel_executions}[${i}] = 1; };
  if ( ( ${is_execution}[${i}] == 1 ) and ( ( ${paradigm} =~ /^(hip)(:.*)?$/ ) and ( ( ${role} =~ /^(kernel)$/ ) or ( ${mod} =~ /^(CUDA_KERNEL|OPENCL_KERNEL|HIP_KERNEL)$/ ) ) ) ) { ${is_hip_kernel_executions}[${i}] = 1; };
  if ( ( ${is_execution}[${i}] == 1 ) and ( ( ${paradigm} =~ /^(mpi)(:.*)?$/ ) and ( not ( ( 1 == 0 ) and ( ${name} =~ /^(PARALLEL)$/ ) ) ) ) ) { ${is_mpi}[${i}] = 1; };
  if ( ( ${is_mpi}[${i}] == 1 ) and ( ${name} =~ /^(MPI_(Init|Finalize|Session_(init|finalize|get_(info|n.*|pset_info))).*)$/ ) ) { ${is_mpi_init_exit}[${i}] = 1; };
  if ( ( ${is_mpi}[${i}] == 1 ) and ( ( ${name} =~ /^(MPI_((Comm|Intercomm|Cart|Cartdim|Graph|Graphdims|Dist_graph|Dims|Topo)_.*|.*_port|(Lookup|Publish|Unpublish)_name))$/ ) and ( not ( ${name} =~ /^(.*_(errhandler|c2f|f2c))$/ ) ) ) ) { ${is_mpi_mgmt_comm}[${i}] = 1; };
  if ( ( ${is_mpi}[${i}] == 1 ) and ( ( ( ${name} =~ /^(MPI_File_(delete|get_.*|seek.*))$/ ) and ( not ( ${name} =~ /^(.*_errhandler)$/ ) ) ) or ( ${name} =~ /^(MPI_(File_(open|close|sync|preallocate|set_(atomicity|info|size|view))|Register_datarep))$/ ) ) ) { ${is_mpi_mgmt_file}[${i}] = 1; };
  if ( ( ${is_mpi}[${i}] == 1 ) and ( ( ${name} =~ /^(MPI_Win_(allocate|attach|create|delete|detach|free|get|set|shared).*)$/ ) and ( not ( ${name} =~ /^(.*_errhandler)$/ ) ) ) ) { ${is_mpi_mgmt_win}[${i}] = 1; };
  if ( ( ${is_mpi}[${i}] == 1 ) and ( ${role} =~ /^(barrier)$/ ) ) { ${is_mpi_sync_collective}[${i}] = 1; };
  if ( ( ${is_mpi}[${i}] == 1 ) and ( ${name} =~ /^(MPI_Win_(fence|post|start|complete|wait|test))$/ ) ) { ${is_mpi_rma_sync_active}[${i}] = 1; };
  if ( ( ${is_mpi}[${i}] == 1 ) and ( ${name} =~ /^(MPI_Win_((un)?lock.*|flush.*|sync))$/ ) ) { ${is_mpi_rma_sync_passive}[${i}] = 1; };
  if ( ( ${is_mpi}[${i}] == 1 ) and ( ( ${role} =~ /^(point2point)$/ ) or ( ( 1 == 0 ) and ( ${name} =~ /^(MPI_(Test|Wait)(all|any|some)?)$/ ) ) ) ) { ${is_mpi_point2point}[${i}] = 1; };
  if ( ( ${is_mpi}[${i}] == 1 ) and ( ${role} =~ /^(one2all|all2one|all2all|other collective)$/ ) ) { ${is_mpi_collective}[${i}] = 1; };
  if ( ( ${is_mpi}[${i}] == 1 ) and ( ${role} =~ /^(rma|atomic)$/ ) ) { ${is_mpi_rma_communication}[${i}] = 1; };
  if ( ( ${is_mpi}[${i}] == 1 ) and ( ${name} =~ /^(MPI_File_i?(read|write)(_at|_shared)?)$/ ) ) { ${is_mpi_io_individual}[${i}] = 1; };
  if ( ( ${is_mpi}[${i}] == 1 ) and ( ${name} =~ /^(MPI_File_i?(read|write)_(all|at_all|ordered).*)$/ ) ) { ${is_mpi_io_collective}[${i}] = 1; };
  if ( ( ${is_mpi}[${i}] == 1 ) and ( ( ${name} =~ /^(MPI_Start|MPI_Startall)$/ ) or ( ( ${name} =~ /^(MPI_(Test|Wait)(all|any|some)?)$/ ) or ( ${name} =~ /^(MPI_Cancel|MPI_Request_free|MPI_Request_get_status)$/ ) ) or ( ${name} =~ /^(MPI_Test_cancelled)$/ ) ) ) { ${is_mpi_request_handling}[${i}] = 1; };
  if ( ( ${is_mpi_request_handling}[${i}] == 1 ) and ( ${name} =~ /^(MPI_Start|MPI_Startall)$/ ) ) { ${is_mpi_request_start}[${i}] = 1; };
  if ( ( ${is_mpi_request_handling}[${i}] == 1 ) and ( ( ${name} =~ /^(MPI_(Test|Wait)(all|any|some)?)$/ ) or ( ${name} =~ /^(MPI_Cancel|MPI_Request_free|MPI_Request_get_status)$/ ) ) ) { ${is_mpi_request_completion}[${i}] = 1; };
  if ( ( ${is_execution}[${i}] == 1 ) and ( ${paradigm} =~ /^(shmem)(:.*)?$/ ) ) { ${is_shmem_time}[${i}] = 1; };
  if ( ( ${is_shmem_time}[${i}] == 1 ) and ( ${name} =~ /^(shmem_init|shmem_init_thread|shmem_finalize|start_pes)$/ ) ) { ${is_shmem_mgmt_initfini_time}[${i}] = 1; };
  if ( ( ${is_shmem_time}[${i}] == 1 ) and ( ${name} =~ /^(.*(my_pe|n_pes|num_pes))$/ ) ) { ${is_shmem_mgmt_activesets_time}[${i}] = 1; };
  if ( ( ${is_shmem_time}[${i}] == 1 ) and ( ${name} =~ /^(shmem_(.*_accessible|ptr))$/ ) ) { ${is_shmem_mgmt_query_time}[${i}] = 1; };
  if ( ( ${is_shmem_time}[${i}] == 1 ) and ( ${role} =~ /^(rma)$/ ) ) { ${is_shmem_comm_rma_time}[${i}] = 1; };
  if ( ( ${is_shmem_time}[${i}] == 1 ) and ( ${role} =~ /^(atomic)$/ ) ) { ${is_shmem_comm_atomic_time}[${i}] = 1; };
  if ( ( ${is_shmem_time}[${i}] == 1 ) and ( ${role} =~ /^(one2all|all2one|all2all|other collective)$/ ) ) { ${is_shmem_comm_coll_time}[${i}] = 1; };
  if ( ( ${is_shmem_time}[${i}] == 1 ) and ( ${name} =~ /^(.*_wait(_until)?)$/ ) ) { ${is_shmem_sync_rma_time}[${i}] = 1; };
  if ( ( ${is_shmem_time}[${i}] == 1 ) and ( ${role} =~ /^(barrier)$/ ) ) { ${is_shmem_sync_coll_time}[${i}] = 1; };
  if ( ( ${is_shmem_time}[${i}] == 1 ) and ( ${name} =~ /^(.*_lock)$/ ) ) { ${is_shmem_sync_locking_time}[${i}] = 1; };
  if ( ( ${is_shmem_time}[${i}] == 1 ) and ( ${role} =~ /^(allocate|deallocate|reallocate)$/ ) ) { ${is_shmem_memory_mgmt_time}[${i}] = 1; };
  if ( ( ${is_shmem_time}[${i}] == 1 ) and ( ${name} =~ /^(shmem_fence|shmem_quiet)$/ ) ) { ${is_shmem_memory_ordering_time}[${i}] = 1; };
  if ( ( ${is_shmem_time}[${i}] == 1 ) and ( ${name} =~ /^(.*_event)$/ ) ) { ${is_shmem_event_time}[${i}] = 1; };
  if ( ( ${is_shmem_time}[${i}] == 1 ) and ( ${name} =~ /^(.*_(cache_.*inv|udcflush.*))$/ ) ) { ${is_shmem_cache_time}[${i}] = 1; };
  if ( ( ${is_execution}[${i}] == 1 ) and ( ( ${paradigm} =~ /^(openmp target)(:.*)?$/ ) and ( not ( ${role} =~ /^(function|kernel)$/ ) ) ) ) { ${is_omp_target_time}[${i}] = 1; };
  if ( ( ${is_omp_target_time}[${i}] == 1 ) and ( ( ${role} =~ /^(allocate|deallocate|reallocate)$/ ) or ( ${role} =~ /^(data transfer)$/ ) ) ) { ${is_omp_target_transfer}[${i}] = 1; };
  if ( ( ${is_omp_target_time}[${i}] == 1 ) and ( ${role} =~ /^(wrapper)$/ ) ) { ${is_omp_target_kernel_launches}[${i}] = 1; };
  if ( ( ${is_execution}[${i}] == 1 ) and ( ( ${paradigm} =~ /^(openmp)(:.*)?$/ ) and ( ${role} =~ /^(barrier)$/ ) ) ) { ${is_omp_ebarrier}[${i}] = 1; };
  if ( ( ${is_execution}[${i}] == 1 ) and ( ( ${paradigm} =~ /^(openmp)(:.*)?$/ ) and ( ${role} =~ /^(implicit barrier)$/ ) ) ) { ${is_omp_ibarrier}[${i}] = 1; };
  if ( ( ${is_execution}[${i}] == 1 ) and ( ( ${paradigm} =~ /^(openmp)(:.*)?$/ ) and ( ${role} =~ /^(critical|atomic)$/ ) ) ) { ${is_omp_critical}[${i}] = 1; };
  if ( ( ${is_execution}[${i}] == 1 ) and ( ( ${paradigm} =~ /^(openmp)(:.*)?$/ ) and ( ${name} =~ /^(omp_.*_lock.*)$/ ) ) ) { ${is_omp_lock_api}[${i}] = 1; };
  if ( ( ${is_execution}[${i}] == 1 ) and ( ( ${paradigm} =~ /^(openmp)(:.*)?$/ ) and ( ${role} =~ /^(ordered)$/ ) ) ) { ${is_omp_ordered}[${i}] = 1; };
  if ( ( ${is_execution}[${i}] == 1 ) and ( ( ${paradigm} =~ /^(openmp)(:.*)?$/ ) and ( ${role} =~ /^(taskwait)$/ ) ) ) { ${is_omp_taskwait}[${i}] = 1; };
  if ( ( ${is_execution}[${i}] == 1 ) and ( ( ${paradigm} =~ /^(openmp)(:.*)?$/ ) and ( ${role} =~ /^(flush)$/ ) ) ) { ${is_omp_flush}[${i}] = 1; };
  if ( ( ${is_execution}[${i}] == 1 ) and ( ( ${paradigm} =~ /^(pthread)(:.*)?$/ ) and ( ${name} =~ /^(pthread_(create|join|detach|cancel|exit))$/ ) ) ) { ${is_pthread_management}[${i}] = 1; };
  if ( ( ${is_execution}[${i}] == 1 ) and ( ( ${paradigm} =~ /^(pthread)(:.*)?$/ ) and ( ${name} =~ /^(pthread_mutex_.*)$/ ) ) ) { ${is_pthread_lock_api}[${i}] = 1; };
  if ( ( ${is_execution}[${i}] == 1 ) and ( ( ${paradigm} =~ /^(pthread)(:.*)?$/ ) and ( ${name} =~ /^(pthread_cond_.*)$/ ) ) ) { ${is_pthread_conditional}[${i}] = 1; };
  if ( ( ${is_execution}[${i}] == 1 ) and ( ${paradigm} =~ /^(openacc)(:.*)?$/ ) ) { ${is_openacc_time}[${i}] = 1; };
  if ( ( ${is_openacc_time}[${i}] == 1 ) and ( ${name} =~ /^(acc_(init|shutdown)(@.*)?)$/ ) ) { ${is_openacc_setup}[${i}] = 1; };
  if ( ( ${is_openacc_time}[${i}] == 1 ) and ( ${name} =~ /^(acc_(up|down)load(@.*)?)$/ ) ) { ${is_openacc_comm}[${i}] = 1; };
  if ( ( ${is_openacc_time}[${i}] == 1 ) and ( ${name} =~ /^(acc_wait(@.*)?)$/ ) ) { ${is_openacc_sync}[${i}] = 1; };
  if ( ( ${is_openacc_time}[${i}] == 1 ) and ( ${name} =~ /^(acc_launch_kernel(@.*)?)$/ ) ) { ${is_openacc_kernel_launches}[${i}] = 1; };
  if ( ( ${is_execution}[${i}] == 1 ) and ( ( ${paradigm} =~ /^(opencl)(:.*)?$/ ) and ( not ( ( ${role} =~ /^(kernel)$/ ) or ( ${mod} =~ /^(CUDA_KERNEL|OPENCL_KERNEL|HIP_KERNEL)$/ ) ) ) ) ) { ${is_opencl_time}[${i}] = 1; };
  if ( ( ${is_opencl_time}[${i}] == 1 ) and ( ( ${name} =~ /^(cl.*)$/ ) and ( not ( ( ( ${name} =~ /^(cl.*(Buffer|Image|MemObject|Pipe|Sampler|SVM).*)$/ ) and ( not ( ${name} =~ /^(cl(Get|Set).*)$/ ) ) ) or ( ${name} =~ /^(cl(Finish|WaitForEvents|Enqueue(Wait|Barrier|Marker).*)|WAIT FOR COMMAND QUEUE)$/ ) or ( ${name} =~ /^(cl(SetKernel.*|Enqueue(.*Kernel|Task)))$/ ) ) ) ) ) { ${is_opencl_setup}[${i}] = 1; };
  if ( ( ${is_opencl_time}[${i}] == 1 ) and ( ( ${name} =~ /^(cl.*(Buffer|Image|MemObject|Pipe|Sampler|SVM).*)$/ ) and ( not ( ${name} =~ /^(cl(Get|Set).*)$/ ) ) ) ) { ${is_opencl_comm}[${i}] = 1; };
  if ( ( ${is_opencl_time}[${i}] == 1 ) and ( ${name} =~ /^(cl(Finish|WaitForEvents|Enqueue(Wait|Barrier|Marker).*)|WAIT FOR COMMAND QUEUE)$/ ) ) { ${is_opencl_sync}[${i}] = 1; };
  if ( ( ${is_opencl_time}[${i}] == 1 ) and ( ${name} =~ /^(cl(SetKernel.*|Enqueue(.*Kernel|Task)))$/ ) ) { ${is_opencl_kernel_launches}[${i}] = 1; };
  if ( ( ${is_execution}[${i}] == 1 ) and ( ( ${paradigm} =~ /^(cuda)(:.*)?$/ ) and ( not ( ( ${role} =~ /^(kernel)$/ ) or ( ${mod} =~ /^(CUDA_KERNEL|OPENCL_KERNEL|HIP_KERNEL)$/ ) ) ) ) ) { ${is_cuda_time}[${i}] = 1; };
  if ( ( ${is_cuda_time}[${i}] == 1 ) and ( ( ${name} =~ /^(cu(da)?(Init|Choose|Ctx|Device|Driver|Event|Func|GetDevice|Set[DV]|Ipc|Link|Module|Occupancy|Param|Stream|Thread).*)$/ ) and ( not ( ${name} =~ /^(cu(da)?((Ctx|Device|Thread|Stream|Event)Synchronize|StreamWaitEvent).*|DEVICE SYNCHRONIZE)$/ ) ) ) ) { ${is_cuda_setup}[${i}] = 1; };
  if ( ( ${is_cuda_time}[${i}] == 1 ) and ( ( ${name} =~ /^(cu(da)?(Mem|Malloc|Free|Host|Array|Mipmapped|Pointer|GetSymbol|GetMipmapped).*)$/ ) and ( not ( ${name} =~ /^(cu(da)?(Launch|GraphLaunch|Memset).*)$/ ) ) ) ) { ${is_cuda_comm}[${i}] = 1; };
  if ( ( ${is_cuda_time}[${i}] == 1 ) and ( ${name} =~ /^(cu(da)?((Ctx|Device|Thread|Stream|Event)Synchronize|StreamWaitEvent).*|DEVICE SYNCHRONIZE)$/ ) ) { ${is_cuda_sync}[${i}] = 1; };
  if ( ( ${is_cuda_time}[${i}] == 1 ) and ( ${name} =~ /^(cu(da)?(Launch|GraphLaunch|Memset).*)$/ ) ) { ${is_cuda_kernel_launches}[${i}] = 1; };
  if ( ( ${is_execution}[${i}] == 1 ) and ( ( ${paradigm} =~ /^(hip)(:.*)?$/ ) and ( not ( ( ${role} =~ /^(kernel)$/ ) or ( ${mod} =~ /^(CUDA_KERNEL|OPENCL_KERNEL|HIP_KERNEL)$/ ) ) ) ) ) { ${is_hip_time}[${i}] = 1; };
  if ( ( ${is_hip_time}[${i}] == 1 ) and ( ${name} =~ /^(hip(Init|SetDevice|(Ext)?Stream(Create|Destroy)).*)$/ ) ) { ${is_hip_stream}[${i}] = 1; };
  if ( ( ${is_hip_time}[${i}] == 1 ) and ( ${role} =~ /^(allocate|deallocate|reallocate)$/ ) ) { ${is_hip_malloc}[${i}] = 1; };
  if ( ( ${is_hip_time}[${i}] == 1 ) and ( ${role} =~ /^(rma|data transfer)$/ ) ) { ${is_hip_memcpy}[${i}] = 1; };
  if ( ( ${is_hip_time}[${i}] == 1 ) and ( ( ${role} =~ /^(barrier)$/ ) or ( ${name} =~ /^(hip.*Synchronize)$/ ) ) ) { ${is_hip_sync}[${i}] = 1; };
  if ( ( ${is_hip_time}[${i}] == 1 ) and ( ${name} =~ /^(hip.*LaunchKernel)$/ ) ) { ${is_hip_kernel_launches}[${i}] = 1; };
  if ( ( ( ${paradigm} =~ /^(measurement|cuda|opencl)(:.*)?$/ ) and ( ${name} =~ /^(TRACE BUFFER FLUSH|BUFFER FLUSH|TRACING)$/ ) ) ) { ${is_overhead}[${i}] = 1; };
  if ( ( ( ${paradigm} =~ /^(cuda)(:.*)?$/ ) and ( ${name} =~ /^(COMPUTE IDLE|GPU IDLE)$/ ) ) ) { ${is_idle_gpus}[${i}] = 1; };
  if ( ( ( ${paradigm} =~ /^(mpi)(:.*)?$/ ) and ( ${role} =~ /^(point2point)$/ ) ) ) { ${is_bytes_sent_p2p}[${i}] = 1; };
  if ( ( ( ${paradigm} =~ /^(mpi)(:.*)?$/ ) and ( ${role} =~ /^(point2point)$/ ) ) ) { ${is_bytes_received_p2p}[${i}] = 1; };
  if ( ( ( ${paradigm} =~ /^(mpi)(:.*)?$/ ) and ( ${role} =~ /^(one2all|all2one|all2all|other collective)$/ ) ) ) { ${is_bytes_sent_coll}[${i}] = 1; };
  if ( ( ( ${paradigm} =~ /^(mpi)(:.*)?$/ ) and ( ${role} =~ /^(one2all|all2one|all2all|other collective)$/ ) ) ) { ${is_bytes_received_coll}[${i}] = 1; };
  if ( ( not ( ( ${paradigm} =~ /^(mpi)(:.*)?$/ ) and ( ( ${role} =~ /^(point2point)$/ ) or ( ${role} =~ /^(one2all|all2one|all2all|other collective)$/ ) ) ) ) ) { ${is_bytes_sent_other}[${i}] = 1; };
  if ( ( not ( ( ${paradigm} =~ /^(mpi)(:.*)?$/ ) and ( ( ${role} =~ /^(point2point)$/ ) or ( ${role} =~ /^(one2all|all2one|all2all|other collective)$/ ) ) ) ) ) { ${is_bytes_received_other}[${i}] = 1; };
  if ( ( ( ${paradigm} =~ /^(mpi)(:.*)?$/ ) and ( ( ( ${name} =~ /^(MPI_File_(delete|get_.*|seek.*))$/ ) and ( not ( ${name} =~ /^(.*_errhandler)$/ ) ) ) or ( ${name} =~ /^(MPI_File_i?(read|write)(_at|_shared)?)$/ ) ) ) ) { ${is_mpi_file_iops}[${i}] = 1; };
  if ( ( ${is_mpi_file_iops}[${i}] == 1 ) and ( ${name} =~ /^(MPI_File_i?read.*)$/ ) ) { ${is_mpi_file_irops}[${i}] = 1; };
  if ( ( ${is_mpi_file_iops}[${i}] == 1 ) and ( ${name} =~ /^(MPI_File_i?write.*)$/ ) ) { ${is_mpi_file_iwops}[${i}] = 1; };
  if ( ( ( ${paradigm} =~ /^(mpi)(:.*)?$/ ) and ( ( ${name} =~ /^(MPI_(File_(open|close|sync|preallocate|set_(atomicity|info|size|view))|Register_datarep))$/ ) or ( ${name} =~ /^(MPI_File_i?(read|write)_(all|at_all|ordered).*)$/ ) ) ) ) { ${is_mpi_file_cops}[${i}] = 1; };
  if ( ( ${is_mpi_file_cops}[${i}] == 1 ) and ( ${name} =~ /^(MPI_File_i?read.*)$/ ) ) { ${is_mpi_file_crops}[${i}] = 1; };
  if ( ( ${is_mpi_file_cops}[${i}] == 1 ) and ( ${name} =~ /^(MPI_File_i?write.*)$/ ) ) { ${is_mpi_file_cwops}[${i}] = 1; };
  if ( ( ${paradigm} =~ /^(mpi)(:.*)?$/ ) ) { ${seen_0} = 1; };
  if ( ( 1 == 1 ) ) { ${seen_2} = 1; };
  if ( ( ( 1 == 1 ) or ( ${paradigm} =~ /^(mpi)(:.*)?$/ ) ) ) { ${seen_3} = 1; };
  if ( ( ${paradigm} =~ /^(openmp|openmp target)(:.*)?$/ ) ) { ${seen_4} = 1; };
  if ( ( ${paradigm} =~ /^(openmp target)(:.*)?$/ ) ) { ${seen_5} = 1; };
  if ( ( ${paradigm} =~ /^(pthread)(:.*)?$/ ) ) { ${seen_7} = 1; };
  if ( ( ${paradigm} =~ /^(shmem)(:.*)?$/ ) ) { ${seen_8} = 1; };
  if ( ( ${paradigm} =~ /^(openacc)(:.*)?$/ ) ) { ${seen_9} = 1; };
  if ( ( ${paradigm} =~ /^(opencl)(:.*)?$/ ) ) { ${seen_10} = 1; };
  if ( ( ${paradigm} =~ /^(cuda)(:.*)?$/ ) ) { ${seen_11} = 1; };
  if ( ( ${paradigm} =~ /^(hip)(:.*)?$/ ) ) { ${seen_12} = 1; };
  if ( ( ( ${paradigm} =~ /^(cuda)(:.*)?$/ ) and ( ${name} =~ /^(COMPUTE IDLE|GPU IDLE)$/ ) ) ) { ${seen_13} = 1; };
  if ( ( ${paradigm} =~ /^(io)(:.*)?$/ ) ) { ${seen_15} = 1; };
  if ( ( ${paradigm} =~ /^(libwrap)(:.*)?$/ ) ) { ${seen_16} = 1; };
  ${i} = ${i} + 1;
};
if ( ${seen_0} == 0 ) {
  cube::metric::set::mpi("value", "VOID");
  cube::metric::set::mpi_management("value", "VOID");
  cube::metric::set::mpi_init_exit("value", "VOID");
  cube::metric::set::mpi_mgmt_comm("value", "VOID");
  cube::metric::set::mpi_mgmt_file("value", "VOID");
  cube::metric::set::mpi_mgmt_win("value", "VOID");
  cube::metric::set::mpi_synchronization("value", "VOID");
  cube::metric::set::mpi_sync_collective("value", "VOID");
  cube::metric::set::mpi_rma_synchronization("value", "VOID");
  cube::metric::set::mpi_rma_sync_active("value", "VOID");
  cube::metric::set::mpi_rma_sync_passive("value", "VOID");
  cube::metric::set::mpi_communication("value", "VOID");
  cube::metric::set::mpi_point2point("value", "VOID");
  cube::metric::set::mpi_collective("value", "VOID");
  cube::metric::set::mpi_rma_communication("value", "VOID");
  cube::metric::set::mpi_io("value", "VOID");
  cube::metric::set::mpi_io_individual("value", "VOID");
  cube::metric::set::mpi_io_collective("value", "VOID");
  cube::metric::set::mpi_request_handling("value", "VOID");
  cube::metric::set::mpi_request_start("value", "VOID");
  cube::metric::set::mpi_request_completion("value", "VOID");
  cube::metric::set::mpi_file_ops("value", "VOID");
  cube::metric::set::mpi_file_iops("value", "VOID");
  cube::metric::set::mpi_file_irops("value", "VOID");
  cube::metric::set::mpi_file_iwops("value", "VOID");
  cube::metric::set::mpi_file_cops("value", "VOID");
  cube::metric::set::mpi_file_crops("value", "VOID");
  cube::metric::set::mpi_file_cwops("value", "VOID");
};
if ( ${seen_2} == 0 ) {
  cube::metric::set::mpi_request_handling("value", "VOID");
  cube::metric::set::mpi_request_start("value", "VOID");
  cube::metric::set::mpi_request_completion("value", "VOID");
};
if ( ${seen_3} == 0 ) {
  cube::metric::set::bytes("value", "VOID");
  cube::metric::set::bytes_p2p("value", "VOID");
  cube::metric::set::bytes_sent_p2p("value", "VOID");
  cube::metric::set::bytes_received_p2p("value", "VOID");
  cube::metric::set::bytes_coll("value", "VOID");
  cube::metric::set::bytes_sent_coll("value", "VOID");
  cube::metric::set::bytes_received_coll("value", "VOID");
  cube::metric::set::bytes_rma("value", "VOID");
  cube::metric::set::bytes_put("value", "VOID");
  cube::metric::set::bytes_get("value", "VOID");
  cube::metric::set::bytes_other("value", "VOID");
  cube::metric::set::bytes_sent_other("value", "VOID");
  cube::metric::set::bytes_received_other("value", "VOID");
};
if ( ${seen_4} == 0 ) {
  cube::metric::set::omp_time("value", "VOID");
  cube::metric::set::omp_target_time("value", "VOID");
  cube::metric::set::omp_target_transfer("value", "VOID");
  cube::metric::set::omp_target_kernel_launches("value", "VOID");
  cube::metric::set::omp_synchronization("value", "VOID");
  cube::metric::set::omp_barrier("value", "VOID");
  cube::metric::set::omp_ebarrier("value", "VOID");
  cube::metric::set::omp_ibarrier("value", "VOID");
  cube::metric::set::omp_critical("value", "VOID");
  cube::metric::set::omp_lock_api("value", "VOID");
  cube::metric::set::omp_ordered("value", "VOID");
  cube::metric::set::omp_taskwait("value", "VOID");
  cube::metric::set::omp_flush("value", "VOID");
  cube::metric::set::omp_idle_threads("value", "VOID");
  cube::metric::set::omp_limited_parallelism("value", "VOID");
};
if ( ${seen_5} == 0 ) {
  cube::metric::set::omp_target_kernel_executions("value", "VOID");
  cube::metric::set::omp_target_time("value", "VOID");
  cube::metric::set::omp_target_transfer("value", "VOID");
  cube::metric::set::omp_target_kernel_launches("value", "VOID");
};
if ( ${seen_7} == 0 ) {
  cube::metric::set::pthread_time("value", "VOID");
  cube::metric::set::pthread_management("value", "VOID");
  cube::metric::set::pthread_synchronization("value", "VOID");
  cube::metric::set::pthread_lock_api("value", "VOID");
  cube::metric::set::pthread_conditional("value", "VOID");
};
if ( ${seen_8} == 0 ) {
  cube::metric::set::shmem_time("value", "VOID");
  cube::metric::set::shmem_mgmt_time("value", "VOID");
  cube::metric::set::shmem_mgmt_initfini_time("value", "VOID");
  cube::metric::set::shmem_mgmt_activesets_time("value", "VOID");
  cube::metric::set::shmem_mgmt_query_time("value", "VOID");
  cube::metric::set::shmem_comm_time("value", "VOID");
  cube::metric::set::shmem_comm_rma_time("value", "VOID");
  cube::metric::set::shmem_comm_atomic_time("value", "VOID");
  cube::metric::set::shmem_comm_coll_time("value", "VOID");
  cube::metric::set::shmem_sync_time("value", "VOID");
  cube::metric::set::shmem_sync_rma_time("value", "VOID");
  cube::metric::set::shmem_sync_coll_time("value", "VOID");
  cube::metric::set::shmem_sync_locking_time("value", "VOID");
  cube::metric::set::shmem_memory_time("value", "VOID");
  cube::metric::set::shmem_memory_mgmt_time("value", "VOID");
  cube::metric::set::shmem_memory_ordering_time("value", "VOID");
  cube::metric::set::shmem_event_time("value", "VOID");
  cube::metric::set::shmem_cache_time("value", "VOID");
};
if ( ${seen_9} == 0 ) {
  cube::metric::set::openacc_time("value", "VOID");
  cube::metric::set::openacc_setup("value", "VOID");
  cube::metric::set::openacc_comm("value", "VOID");
  cube::metric::set::openacc_sync("value", "VOID");
  cube::metric::set::openacc_kernel_launches("value", "VOID");
};
if ( ${seen_10} == 0 ) {
  cube::metric::set::opencl_kernel_executions("value", "VOID");
  cube::metric::set::opencl_time("value", "VOID");
  cube::metric::set::opencl_setup("value", "VOID");
  cube::metric::set::opencl_comm("value", "VOID");
  cube::metric::set::opencl_sync("value", "VOID");
  cube::metric::set::opencl_kernel_launches("value", "VOID");
};
if ( ${seen_11} == 0 ) {
  cube::metric::set::cuda_kernel_executions("value", "VOID");
  cube::metric::set::cuda_time("value", "VOID");
  cube::metric::set::cuda_setup("value", "VOID");
  cube::metric::set::cuda_comm("value", "VOID");
  cube::metric::set::cuda_sync("value", "VOID");
  cube::metric::set::cuda_kernel_launches("value", "VOID");
};
if ( ${seen_12} == 0 ) {
  cube::metric::set::hip_kernel_executions("value", "VOID");
  cube::metric::set::hip_time("value", "VOID");
  cube::metric::set::hip_stream("value", "VOID");
  cube::metric::set::hip_malloc("value", "VOID");
  cube::metric::set::hip_memcpy("value", "VOID");
  cube::metric::set::hip_sync("value", "VOID");
  cube::metric::set::hip_kernel_launches("value", "VOID");
};
if ( ${seen_13} == 0 ) {
  cube::metric::set::idle_gpus("value", "VOID");
};
if ( ${seen_15} == 0 ) {
  cube::metric::set::io_time("value", "VOID");
  cube::metric::set::io_meta_time("value", "VOID");
  cube::metric::set::io_reading_time("value", "VOID");
  cube::metric::set::io_writing_time("value", "VOID");
};
if ( ${seen_16} == 0 ) {
  cube::metric::set::libwrap_time("value", "VOID");
};
return 0;
}
</cubeplinit>
<metric type="POSTDERIVED"> <disp_name>Computation</disp_name> <uniq_name>comp</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>metric::execution() - metric::mpi() - metric::shmem_time() - metric::omp_time() - metric::pthread_time() - metric::openacc_time() - metric::opencl_time() - metric::cuda_time() - metric::hip_time()</cubepl>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>File I/O</disp_name> <uniq_name>io_time</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_io_time}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Handling</disp_name> <uniq_name>io_meta_time</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_io_meta_time}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Reading</disp_name> <uniq_name>io_reading_time</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_io_reading_time}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Writing</disp_name> <uniq_name>io_writing_time</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_io_writing_time}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Wrapped libraries</disp_name> <uniq_name>libwrap_time</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_libwrap_time}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>OpenCL kernels</disp_name> <uniq_name>opencl_kernel_executions</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_opencl_kernel_executions}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>OpenMP kernels</disp_name> <uniq_name>omp_target_kernel_executions</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_omp_target_kernel_executions}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>CUDA kernels</disp_name> <uniq_name>cuda_kernel_executions</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_cuda_kernel_executions}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>HIP kernels</disp_name> <uniq_name>hip_kernel_executions</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_hip_kernel_executions}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>MPI</disp_name> <uniq_name>mpi</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_mpi}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
<metric type="POSTDERIVED"> <disp_name>Management</disp_name> <uniq_name>mpi_management</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>metric::mpi_init_exit() + metric::mpi_mgmt_comm() + metric::mpi_mgmt_file() + metric::mpi_mgmt_win()</cubepl>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Init/Finalize</disp_name> <uniq_name>mpi_init_exit</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_mpi_init_exit}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Communicator</disp_name> <uniq_name>mpi_mgmt_comm</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_mpi_mgmt_comm}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>File</disp_name> <uniq_name>mpi_mgmt_file</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_mpi_mgmt_file}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Window</disp_name> <uniq_name>mpi_mgmt_win</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_mpi_mgmt_win}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
</metric>
<metric type="POSTDERIVED"> <disp_name>Synchronization</disp_name> <uniq_name>mpi_synchronization</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>metric::mpi_sync_collective() + metric::mpi_rma_synchronization()</cubepl>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Collective</disp_name> <uniq_name>mpi_sync_collective</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_mpi_sync_collective}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
<metric type="POSTDERIVED"> <disp_name>One-sided</disp_name> <uniq_name>mpi_rma_synchronization</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>metric::mpi_rma_sync_active() + metric::mpi_rma_sync_passive()</cubepl>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Active Target</disp_name> <uniq_name>mpi_rma_sync_active</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_mpi_rma_sync_active}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Passive Target</disp_name> <uniq_name>mpi_rma_sync_passive</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_mpi_rma_sync_passive}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
</metric>
</metric>
<metric type="POSTDERIVED"> <disp_name>Communication</disp_name> <uniq_name>mpi_communication</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>metric::mpi_point2point() + metric::mpi_collective() + metric::mpi_rma_communication()</cubepl>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Point-to-point</disp_name> <uniq_name>mpi_point2point</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_mpi_point2point}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Collective</disp_name> <uniq_name>mpi_collective</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_mpi_collective}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>One-sided</disp_name> <uniq_name>mpi_rma_communication</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_mpi_rma_communication}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
</metric>
<metric type="POSTDERIVED"> <disp_name>File I/O</disp_name> <uniq_name>mpi_io</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>metric::mpi_io_individual() + metric::mpi_io_collective()</cubepl>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Individual</disp_name> <uniq_name>mpi_io_individual</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_mpi_io_individual}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Collective</disp_name> <uniq_name>mpi_io_collective</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_mpi_io_collective}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Request Handling</disp_name> <uniq_name>mpi_request_handling</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_mpi_request_handling}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Request Start</disp_name> <uniq_name>mpi_request_start</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_mpi_request_start}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Request Completion</disp_name> <uniq_name>mpi_request_completion</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_mpi_request_completion}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
</metric>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>SHMEM</disp_name> <uniq_name>shmem_time</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_shmem_time}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
<metric type="POSTDERIVED"> <disp_name>Management</disp_name> <uniq_name>shmem_mgmt_time</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>metric::shmem_mgmt_initfini_time() + metric::shmem_mgmt_activesets_time() + metric::shmem_mgmt_query_time()</cubepl>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Init/Finalize</disp_name> <uniq_name>shmem_mgmt_initfini_time</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_shmem_mgmt_initfini_time}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Active sets/Teams</disp_name> <uniq_name>shmem_mgmt_activesets_time</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_shmem_mgmt_activesets_time}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Query</disp_name> <uniq_name>shmem_mgmt_query_time</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_shmem_mgmt_query_time}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
</metric>
<metric type="POSTDERIVED"> <disp_name>Communication</disp_name> <uniq_name>shmem_comm_time</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>metric::shmem_comm_rma_time() + metric::shmem_comm_atomic_time() + metric::shmem_comm_coll_time()</cubepl>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>One-sided</disp_name> <uniq_name>shmem_comm_rma_time</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_shmem_comm_rma_time}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Atomic</disp_name> <uniq_name>shmem_comm_atomic_time</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_shmem_comm_atomic_time}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Collective</disp_name> <uniq_name>shmem_comm_coll_time</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_shmem_comm_coll_time}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
</metric>
<metric type="POSTDERIVED"> <disp_name>Synchronization</disp_name> <uniq_name>shmem_sync_time</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>metric::shmem_sync_rma_time() + metric::shmem_sync_coll_time() + metric::shmem_sync_locking_time()</cubepl>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>One-sided</disp_name> <uniq_name>shmem_sync_rma_time</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_shmem_sync_rma_time}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Collective</disp_name> <uniq_name>shmem_sync_coll_time</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_shmem_sync_coll_time}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Locking</disp_name> <uniq_name>shmem_sync_locking_time</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_shmem_sync_locking_time}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
</metric>
<metric type="POSTDERIVED"> <disp_name>Memory</disp_name> <uniq_name>shmem_memory_time</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>metric::shmem_memory_mgmt_time() + metric::shmem_memory_ordering_time()</cubepl>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Management</disp_name> <uniq_name>shmem_memory_mgmt_time</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_shmem_memory_mgmt_time}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Ordering</disp_name> <uniq_name>shmem_memory_ordering_time</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_shmem_memory_ordering_time}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Event</disp_name> <uniq_name>shmem_event_time</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_shmem_event_time}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Cache</disp_name> <uniq_name>shmem_cache_time</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_shmem_cache_time}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
</metric>
<metric type="POSTDERIVED"> <disp_name>OpenMP</disp_name> <uniq_name>omp_time</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>metric::omp_target_time() + metric::omp_synchronization() + metric::omp_flush()</cubepl>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>OpenMP Target</disp_name> <uniq_name>omp_target_time</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_omp_target_time}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Memory management</disp_name> <uniq_name>omp_target_transfer</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_omp_target_transfer}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Kernel launches</disp_name> <uniq_name>omp_target_kernel_launches</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_omp_target_kernel_launches}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
</metric>
<metric type="POSTDERIVED"> <disp_name>Synchronization</disp_name> <uniq_name>omp_synchronization</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>metric::omp_barrier() + metric::omp_critical() + metric::omp_lock_api() + metric::omp_ordered() + metric::omp_taskwait()</cubepl>
<metric type="POSTDERIVED"> <disp_name>Barrier</disp_name> <uniq_name>omp_barrier</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>metric::omp_ebarrier() + metric::omp_ibarrier()</cubepl>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Explicit</disp_name> <uniq_name>omp_ebarrier</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_omp_ebarrier}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Implicit</disp_name> <uniq_name>omp_ibarrier</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_omp_ibarrier}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Critical</disp_name> <uniq_name>omp_critical</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_omp_critical}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Lock API</disp_name> <uniq_name>omp_lock_api</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_omp_lock_api}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Ordered</disp_name> <uniq_name>omp_ordered</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_omp_ordered}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Task Wait</disp_name> <uniq_name>omp_taskwait</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_omp_taskwait}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Flush</disp_name> <uniq_name>omp_flush</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_omp_flush}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
</metric>
<metric type="POSTDERIVED"> <disp_name>POSIX threads</disp_name> <uniq_name>pthread_time</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>metric::pthread_management() + metric::pthread_synchronization()</cubepl>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Management</disp_name> <uniq_name>pthread_management</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_pthread_management}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
<metric type="POSTDERIVED"> <disp_name>Synchronization</disp_name> <uniq_name>pthread_synchronization</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>metric::pthread_lock_api() + metric::pthread_conditional()</cubepl>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Mutex</disp_name> <uniq_name>pthread_lock_api</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_pthread_lock_api}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Condition</disp_name> <uniq_name>pthread_conditional</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_pthread_conditional}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
</metric>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>OpenACC</disp_name> <uniq_name>openacc_time</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_openacc_time}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Initialization and Finalization</disp_name> <uniq_name>openacc_setup</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_openacc_setup}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Memory management</disp_name> <uniq_name>openacc_comm</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_openacc_comm}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Synchronization</disp_name> <uniq_name>openacc_sync</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_openacc_sync}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Kernel launches</disp_name> <uniq_name>openacc_kernel_launches</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_openacc_kernel_launches}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>OpenCL</disp_name> <uniq_name>opencl_time</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_opencl_time}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>General management</disp_name> <uniq_name>opencl_setup</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_opencl_setup}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Memory management</disp_name> <uniq_name>opencl_comm</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_opencl_comm}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Synchronization</disp_name> <uniq_name>opencl_sync</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_opencl_sync}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Kernel launches</disp_name> <uniq_name>opencl_kernel_launches</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_opencl_kernel_launches}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>CUDA</disp_name> <uniq_name>cuda_time</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_cuda_time}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>General management</disp_name> <uniq_name>cuda_setup</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_cuda_setup}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Memory management</disp_name> <uniq_name>cuda_comm</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_cuda_comm}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Synchronization</disp_name> <uniq_name>cuda_sync</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_cuda_sync}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Kernel launches</disp_name> <uniq_name>cuda_kernel_launches</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_cuda_kernel_launches}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>HIP</disp_name> <uniq_name>hip_time</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_hip_time}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Stream management</disp_name> <uniq_name>hip_stream</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_hip_stream}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Memory allocations</disp_name> <uniq_name>hip_malloc</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_hip_malloc}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Memory transfers</disp_name> <uniq_name>hip_memcpy</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_hip_memcpy}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Synchronization</disp_name> <uniq_name>hip_sync</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_hip_sync}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Kernel launches</disp_name> <uniq_name>hip_kernel_launches</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_hip_kernel_launches}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
</metric>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Overhead</disp_name> <uniq_name>overhead</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_overhead}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
<metric> <disp_name>Idle threads</disp_name> <uniq_name>omp_idle_threads</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<metric> <disp_name>Limited parallelism</disp_name> <uniq_name>omp_limited_parallelism</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
</metric>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Idle GPUs</disp_name> <uniq_name>idle_gpus</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<cubepl>${is_idle_gpus}[${calculation::callpath::id}] * ( metric::time(e) - metric::omp_idle_threads(e) )</cubepl>
</metric>
</metric>
<metric> <disp_name>Visits</disp_name> <uniq_name>visits</uniq_name> <dtype>INTEGER</dtype> <uom>occ</uom> <url></url> <descr></descr>
</metric>
<metric type="POSTDERIVED"> <disp_name>Bytes transferred</disp_name> <uniq_name>bytes</uniq_name> <dtype>INTEGER</dtype> <uom>bytes</uom> <url></url> <descr></descr>
<cubepl>metric::bytes_p2p() + metric::bytes_coll() + metric::bytes_rma() + metric::bytes_other()</cubepl>
<metric type="POSTDERIVED"> <disp_name>Point-to-point</disp_name> <uniq_name>bytes_p2p</uniq_name> <dtype>INTEGER</dtype> <uom>bytes</uom> <url></url> <descr></descr>
<cubepl>metric::bytes_sent_p2p() + metric::bytes_received_p2p()</cubepl>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Sent</disp_name> <uniq_name>bytes_sent_p2p</uniq_name> <dtype>INTEGER</dtype> <uom>bytes</uom> <url></url> <descr></descr>
<cubepl>${is_bytes_sent_p2p}[${calculation::callpath::id}] * metric::bytes_sent(e)</cubepl>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Received</disp_name> <uniq_name>bytes_received_p2p</uniq_name> <dtype>INTEGER</dtype> <uom>bytes</uom> <url></url> <descr></descr>
<cubepl>${is_bytes_received_p2p}[${calculation::callpath::id}] * metric::bytes_received(e)</cubepl>
</metric>
</metric>
<metric type="POSTDERIVED"> <disp_name>Collective</disp_name> <uniq_name>bytes_coll</uniq_name> <dtype>INTEGER</dtype> <uom>bytes</uom> <url></url> <descr></descr>
<cubepl>metric::bytes_sent_coll() + metric::bytes_received_coll()</cubepl>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Outgoing</disp_name> <uniq_name>bytes_sent_coll</uniq_name> <dtype>INTEGER</dtype> <uom>bytes</uom> <url></url> <descr></descr>
<cubepl>${is_bytes_sent_coll}[${calculation::callpath::id}] * metric::bytes_sent(e)</cubepl>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Incoming</disp_name> <uniq_name>bytes_received_coll</uniq_name> <dtype>INTEGER</dtype> <uom>bytes</uom> <url></url> <descr></descr>
<cubepl>${is_bytes_received_coll}[${calculation::callpath::id}] * metric::bytes_received(e)</cubepl>
</metric>
</metric>
<metric type="POSTDERIVED"> <disp_name>One-sided</disp_name> <uniq_name>bytes_rma</uniq_name> <dtype>INTEGER</dtype> <uom>bytes</uom> <url></url> <descr></descr>
<cubepl>metric::bytes_put() + metric::bytes_get()</cubepl>
<metric> <disp_name>Sent</disp_name> <uniq_name>bytes_put</uniq_name> <dtype>INTEGER</dtype> <uom>bytes</uom> <url></url> <descr></descr>
</metric>
<metric> <disp_name>Received</disp_name> <uniq_name>bytes_get</uniq_name> <dtype>INTEGER</dtype> <uom>bytes</uom> <url></url> <descr></descr>
</metric>
</metric>
<metric type="POSTDERIVED"> <disp_name>Undetermined</disp_name> <uniq_name>bytes_other</uniq_name> <dtype>INTEGER</dtype> <uom>bytes</uom> <url></url> <descr></descr>
<cubepl>metric::bytes_sent_other() + metric::bytes_received_other()</cubepl>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Sent</disp_name> <uniq_name>bytes_sent_other</uniq_name> <dtype>INTEGER</dtype> <uom>bytes</uom> <url></url> <descr></descr>
<cubepl>${is_bytes_sent_other}[${calculation::callpath::id}] * metric::bytes_sent(e)</cubepl>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Received</disp_name> <uniq_name>bytes_received_other</uniq_name> <dtype>INTEGER</dtype> <uom>bytes</uom> <url></url> <descr></descr>
<cubepl>${is_bytes_received_other}[${calculation::callpath::id}] * metric::bytes_received(e)</cubepl>
</metric>
</metric>
</metric>
<metric type="POSTDERIVED"> <disp_name>MPI file operations</disp_name> <uniq_name>mpi_file_ops</uniq_name> <dtype>INTEGER</dtype> <uom>occ</uom> <url></url> <descr></descr>
<cubepl>metric::mpi_file_iops() + metric::mpi_file_cops()</cubepl>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Individual</disp_name> <uniq_name>mpi_file_iops</uniq_name> <dtype>INTEGER</dtype> <uom>occ</uom> <url></url> <descr></descr>
<cubepl>${is_mpi_file_iops}[${calculation::callpath::id}] * metric::visits(e)</cubepl>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Reads</disp_name> <uniq_name>mpi_file_irops</uniq_name> <dtype>INTEGER</dtype> <uom>occ</uom> <url></url> <descr></descr>
<cubepl>${is_mpi_file_irops}[${calculation::callpath::id}] * metric::visits(e)</cubepl>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Writes</disp_name> <uniq_name>mpi_file_iwops</uniq_name> <dtype>INTEGER</dtype> <uom>occ</uom> <url></url> <descr></descr>
<cubepl>${is_mpi_file_iwops}[${calculation::callpath::id}] * metric::visits(e)</cubepl>
</metric>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Collective</disp_name> <uniq_name>mpi_file_cops</uniq_name> <dtype>INTEGER</dtype> <uom>occ</uom> <url></url> <descr></descr>
<cubepl>${is_mpi_file_cops}[${calculation::callpath::id}] * metric::visits(e)</cubepl>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Reads</disp_name> <uniq_name>mpi_file_crops</uniq_name> <dtype>INTEGER</dtype> <uom>occ</uom> <url></url> <descr></descr>
<cubepl>${is_mpi_file_crops}[${calculation::callpath::id}] * metric::visits(e)</cubepl>
</metric>
<metric type="PREDERIVED_EXCLUSIVE"> <disp_name>Writes</disp_name> <uniq_name>mpi_file_cwops</uniq_name> <dtype>INTEGER</dtype> <uom>occ</uom> <url></url> <descr></descr>
<cubepl>${is_mpi_file_cwops}[${calculation::callpath::id}] * metric::visits(e)</cubepl>
</metric>
</metric>
</metric>
<metric> <disp_name>Computational imbalance</disp_name> <uniq_name>imbalance</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<metric> <disp_name>Overload</disp_name> <uniq_name>imbalance_above</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<metric> <disp_name>Single participant</disp_name> <uniq_name>imbalance_above_single</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
</metric>
</metric>
<metric> <disp_name>Underload</disp_name> <uniq_name>imbalance_below</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<metric> <disp_name>Non-participation</disp_name> <uniq_name>imbalance_below_bypass</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
<metric> <disp_name>Singularity</disp_name> <uniq_name>imbalance_below_singularity</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom> <url></url> <descr></descr>
</metric>
</metric>
</metric>
</metric>
<metric viztype="GHOST"> <disp_name>bytes_sent</disp_name> <uniq_name>bytes_sent</uniq_name> <dtype>INTEGER</dtype> <uom>bytes</uom> <url></url> <descr></descr>
</metric>
<metric viztype="GHOST"> <disp_name>bytes_received</disp_name> <uniq_name>bytes_received</uniq_name> <dtype>INTEGER</dtype> <uom>bytes</uom> <url></url> <descr></descr>
</metric>
</metrics>
