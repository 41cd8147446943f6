package dev.docket.simulation.agent;

import static org.springframework.asm.Opcodes.ASM9;
import static org.springframework.asm.Opcodes.DUP;
import static org.springframework.asm.Opcodes.INVOKESTATIC;
import static org.springframework.asm.Opcodes.MONITORENTER;
import static org.springframework.asm.Opcodes.MONITOREXIT;

import org.springframework.asm.ClassVisitor;
import org.springframework.asm.MethodVisitor;

/**
 * Keeps a class's monitors real, because the JVM's own threads use it too, and has no thread
 * preempted within one.
 */
final class MonitorPinner extends ClassVisitor {
  MonitorPinner(ClassVisitor next) {
    super(ASM9, next);
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] exceptions) {
    return new MethodVisitor(
        ASM9, super.visitMethod(access, name, descriptor, signature, exceptions)) {
      @Override
      public void visitInsn(int opcode) {
        if (opcode == MONITORENTER) {
          super.visitInsn(DUP);
          super.visitMethodInsn(
              INVOKESTATIC, MonitorReplacer.MONITORS, "pin", "(Ljava/lang/Object;)V", false);
        } else if (opcode == MONITOREXIT) {
          super.visitMethodInsn(INVOKESTATIC, MonitorReplacer.MONITORS, "unpin", "()V", false);
        }
        super.visitInsn(opcode);
      }

      @Override
      public void visitMaxs(int stack, int locals) {
        super.visitMaxs(stack + 1, locals);
      }
    };
  }
}
